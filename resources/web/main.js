// The page is the same in the lab's own window and in a browser. Only its link to the lab differs.

import * as embedded from './embedded.js';
import { start } from './page.js';
import * as socket from './socket.js';

start(location.protocol === 'anchorlab:' ? embedded.link : socket.link);
