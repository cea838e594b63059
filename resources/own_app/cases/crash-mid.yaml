id: crash-mid
title: A crash in mid-reply
about: The page's process is killed at word 6 of 12, and the page is opened again. The reply must carry on to its end.
app: http://localhost:3000
steps:
  - launch: desktop
  - say: {surface: desktop, text: Tell me about amber, hold_at: 6}
  - crash: desktop
  - launch: desktop
  - release
  - expect: {surface: desktop, reply: whole}
