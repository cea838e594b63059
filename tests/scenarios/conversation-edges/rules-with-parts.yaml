title: An agent's rules take parts and a follow-up, and fill their slots
agents:
  - id: mira
    rules:
      - when: ["table for {guests}"]
        reply:
          - card: {title: "Table for {guests}", picture: ../conversation/inn.png}
          - tool: {name: book, ask: "Book for {guests}?"}
          - Booked.
        follow_up: {after: 1h, text: "Your table for {guests} is ready."}
steps:
  - launch: desktop
  - start: {surface: desktop, conversation: trip, title: Trip}
  - wait: settled
  - say: {surface: desktop, text: A table for six}
  - wait: settled
  - expect: {surface: desktop, asking: "Book for six?", shows: [Table for six], pictures: 1}
  - approve: desktop
  - wait: 2h
  - expect: {surface: desktop, messages: [A table for six, Booked., Your table for six is ready.]}
