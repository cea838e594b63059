id: reload-after
title: Reload after a reply
about: The page is reloaded 2 s after a reply has ended. The thread must be there.
app: http://localhost:3000
steps:
  - launch: desktop
  - say: {surface: desktop, text: Tell me about amber}
  - wait: settled
  - wait: 2s
  - reload: desktop
  - expect: {surface: desktop, thread: whole}
