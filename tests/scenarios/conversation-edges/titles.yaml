title: A title comes from the first message unless one was given, and renaming keeps the order of the list
steps:
  - launch: desktop
  - start: {surface: desktop, conversation: trip, title: Trip}
  - wait: settled
  - start: {surface: desktop, conversation: n1, title: New conversation, untitled: true}
  - say: {surface: desktop, text: "Where should we eat on the first evening in Kyoto, and when?\nMore", reply: Here.}
  - say: {surface: desktop, text: Second, reply: There.}
  - wait: settled
  - expect: {surface: desktop, conversations: ["Where should we eat on the first evening in…", Trip]}
  - rename: {surface: desktop, title: "  京都  之旅 ", conversation: trip}
  - rename: {surface: desktop, title: " "}
  - wait: settled
  - expect: {surface: desktop, conversations: ["Where should we eat on the first evening in…", 京都 之旅], error: invalid_argument}
