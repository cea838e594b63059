title: Realm is away while a fact is remembered
about: The fact moved from pending to synced once Realm was back.
steps:
  - launch: desktop
  - start: {surface: desktop, conversation: trip, title: Kyoto trip}
  - crash: realm
  - say: {surface: desktop, text: I am vegetarian, reply: Noted., remember: {diet: vegetarian}}
  - wait: settled
  - pause: The reply came although Realm is down, and the fact “diet” is pending.
  - launch: realm
  - wait: settled
  - expect: {conversation: trip, memory: {diet: synced}}
