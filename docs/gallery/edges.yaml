title: A first start, a sleeping surface, an absent runtime and awkward text
steps:
  - launch: desktop
  - launch: avatar
  - launch: web
  - wait: settled
  - wait: 600ms
  - screenshot: welcome

  - start: {surface: desktop, conversation: "<b>Notes</b> 👩‍👩‍👧"}
  - wait: settled
  - join: {surface: avatar, conversation: "<b>Notes</b> 👩‍👩‍👧"}
  - join: {surface: web, conversation: "<b>Notes</b> 👩‍👩‍👧"}
  - say:
      surface: desktop
      text: <script>alert(1)</script> שלום 🇯🇵
      reply: |
        A List<int>, ![](file:///tmp/a.png) and [a link](javascript:alert(1)) stay text.

        مرحبا بالعالم
  - wait: spoken
  - say: {surface: avatar, text: Is it far?, think: The station is twelve minutes away on foot., reply: "No.", pace: 4}
  - wait: 2200ms
  - screenshot: thinking

  - wait: spoken
  - freeze: avatar
  - crash: runtime
  - say: {surface: desktop, text: Are you still there?}
  - crash: web
  - launch: web
  - wait: 1s
  - screenshot: away
