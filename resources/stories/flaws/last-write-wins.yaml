title: "Flaw: Realm overwrites without a conflict"
about: An edit from another device is lost, and nobody is asked.
tags: [flaw]
flaws: [last-write-wins]
violates: replication
steps:
  - launch: desktop
  - start: {surface: desktop, conversation: holiday}
  - wait: settled
  - cut: realm
  - say: {surface: desktop, text: My budget is 900}
  - wait: settled
  - caption: While that write waits, another device sets the budget to 500.
  - edit_remote: {conversation: holiday, key: budget, value: 500}
  - heal: realm
  - wait: settled
  - caption: The older write lands on top of it, and shows as synced.
