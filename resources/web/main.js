// The page is the same in the lab's own window and in a browser. Only its link to the lab differs.
//
// A link has these members:
//   open()                    connect, and call `draw` with each patch
//   report(gesture)           have a gesture take effect; false if it is too large to take
//   waiting()                 the gestures that the lab has not confirmed
//   tell(message)             say something that is not worth keeping if it is lost
//   place()                   the address on screen, which can be ahead of the lab's view
//   go(address), start(agent), showList()
//   amend(view)               the view, with what only the link knows
//   attach(file), detach(id), tray(), unsent()
//   readingPosition(), keepReadingPosition(position)
//   openLink(url)

import { start } from './page.js';

const { link } = await (location.protocol === 'anchorlab:' ? import('./embedded.js') : import('./browser.js'));
start(link);
