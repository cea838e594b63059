title: A card with no tool is dropped with its failed turn, and kept with a stopped one
steps:
  - launch: desktop
  - start: {surface: desktop, conversation: trip, title: Trip}
  - wait: settled
  - say: {surface: desktop, text: One, reply: [{card: {title: Inn, picture: ../conversation/inn.png}}, a b c], fail_after: 1}
  - wait: settled
  - expect: {surface: desktop, count: 1, pictures: 0}
  - retry: desktop
  - wait: {event: turn.part_added}
  - stop: desktop
  - wait: settled
  - expect: {surface: desktop, count: 2, pictures: 1, shows: [Inn]}
  - say: {surface: desktop, text: Two, reply: [{picture: {file: ../conversation/inn.png, alt: An inn}}]}
  - wait: settled
  - expect: {conversation: trip, turns: [failed, interrupted, completed]}
  - expect: {surface: desktop, pictures: 2}
