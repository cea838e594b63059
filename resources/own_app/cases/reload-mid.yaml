id: reload-mid
title: Reload in mid-reply
about: The page is reloaded at word 6 of 12, and then the model goes on. The reply must carry on to its end.
app: http://localhost:3000
steps:
  - launch: desktop
  - say: {surface: desktop, text: Tell me about amber, hold_at: 6}
  - reload: desktop
  - release
  - expect: {surface: desktop, reply: whole}
