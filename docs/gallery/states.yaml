title: A conversation, from empty to failed
history:
  - {conversation: Groceries, messages: [Add oat milk, Added oat milk.]}
steps:
  - launch: desktop
  - launch: avatar
  - launch: web
  - start: {surface: desktop, conversation: Kyoto trip}
  - wait: settled
  - screenshot: empty

  - join: {surface: web, conversation: Kyoto trip}
  - say:
      surface: web
      text: I'm vegetarian, by the way.
      reply: Noted. I'll keep every meal vegetarian.
      remember: {diet: vegetarian}
  - wait: spoken
  - say:
      surface: desktop
      text: Plan Saturday for me.
      think: The shrine is quiet only before eight.
      emotion: happy
      pace: 8
      reply: |
        **Saturday in Kyoto**
        1. Fushimi Inari at sunrise, before the crowds.
        2. Temple lunch in Arashiyama, all vegetarian.
        3. Then walk through the bamboo grove to the river.
  - wait: {event: turn.text_delta, count: 9, surface: web}
  - cut: web
  - say: {surface: web, text: And Sunday?, reply: Sunday is for Nara and its deer.}
  - join: {surface: avatar, conversation: Kyoto trip}
  - wait: {event: turn.text_delta, count: 16}
  - expect: {surface: web, outbox: [And Sunday?], connection: reconnecting}
  - screenshot: streaming

  - heal: web
  - wait: spoken
  - crash: avatar
  - cut: realm
  - say:
      surface: desktop
      text: Add it up. My budget is ¥80,000.
      remember: {budget: "¥80,000", hotel: near Gion}
      reply: |
        | Item | Cost |
        |---|--:|
        | Hotel | ¥42,000 |
        | Trains | ¥9,000 |

        ```python
        left = 80_000 - sum(costs)  # 29,000
        ```
  - wait: settled
  - edit_remote: {conversation: Kyoto trip, key: budget, value: "¥60,000"}
  - heal: realm
  - wait: spoken
  - expect: {conversation: Kyoto trip, memory: {budget: conflict, hotel: synced}}
  - screenshot: memory

  - launch: avatar
  - say: {surface: web, text: Tell me about Gion., reply: Gion is the old quarter by the river.}
  - wait: {event: turn.text_delta, count: 4}
  - stop: web
  - wait: settled
  - say: {surface: desktop, text: Book a table., reply: One moment., fail_after: 1}
  - wait: settled
  - join: {surface: web, conversation: Groceries}
  - close: web
  - say: {surface: web, text: And apples.}
  - wait: settled
  - expect: {conversation: Kyoto trip, turns: [completed, completed, completed, completed, interrupted, failed]}
  - expect: {surface: web, refused: [And apples.]}
  - screenshot: endings
