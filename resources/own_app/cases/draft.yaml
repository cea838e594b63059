id: draft
title: A draft through a reload
about: The page is reloaded 2 s after some text was typed and not sent. The text must be there.
app: http://localhost:3000
steps:
  - launch: desktop
  - type: {surface: desktop, text: A thought about amber}
  - wait: 2s
  - reload: desktop
  - expect: {surface: desktop, draft: A thought about amber}
