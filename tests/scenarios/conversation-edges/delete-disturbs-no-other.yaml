title: Deleting one conversation leaves a reply in another alone, even if its news is lost
steps:
  - launch: desktop
  - start: {surface: desktop, conversation: trip, title: Trip}
  - wait: settled
  - launch: web
  - join: {surface: web, conversation: trip}
  - wait: settled
  - start: {surface: desktop, conversation: work, title: Work}
  - say: {surface: desktop, text: Talk, reply: a b c d e, pace: 2}
  - wait: {event: turn.text_delta}
  - drop: {link: web, frame: anchor.deleted}
  - drop: {link: web, frame: directory}
  - delete_conversation: trip
  - wait: settled
  - expect: {surface: desktop, messages: [Talk, a b c d e], conversations: [Work]}
  - expect: {surface: web, conversation: "", conversations: [Work]}
  - join: {surface: desktop, conversation: trip}
  - wait: settled
  - expect: {surface: desktop, conversation: work, error: not_found}
