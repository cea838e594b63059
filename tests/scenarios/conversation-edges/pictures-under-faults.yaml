title: A picture arrives whole though its chunks are lost, repeated and reordered
steps:
  - launch: desktop
  - start: {surface: desktop, conversation: trip, title: Trip}
  - wait: settled
  - drop: {link: desktop, frame: chunk, count: 2}
  - drop: {link: realm, frame: chunk}
  - duplicate: {link: realm, frame: append}
  - reorder: {link: desktop, frame: say}
  - say: {surface: desktop, attach: [../conversation/inn.png, ../conversation/inn.png], reply: Nice.}
  - wait: settled
  - launch: web
  - drop: {link: web, frame: fetched}
  - join: {surface: web, conversation: trip}
  - wait: settled
  - expect: {surface: web, messages: ["", Nice.], pictures: 2}
