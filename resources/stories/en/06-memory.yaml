title: Four fates of a memory
about: A fact on its way to Realm is synced, pending, in conflict or invalidated.
tags: [story]
locale: en
steps:
  - launch: desktop
  - start: {surface: desktop, conversation: trip, title: Kyoto trip}
  - wait: settled
  - focus: desktop
  - caption: "Synced: the agent remembers a fact, and Realm confirms it."
  - say: {surface: desktop, text: "I'm vegetarian.", reply: Noted., remember: {diet: vegetarian}}
  - wait: 2s
  - expect: {conversation: trip, memory: {diet: synced}}
  - caption: "Pending: Realm is out of reach, so new facts wait. They can already be used."
  - cut: realm
  - say: {surface: desktop, text: "Budget 800, near Gion, passport X123.", reply: All three noted., remember: {budget: 800, hotel: Gion, passport: X123}}
  - wait: 2s
  - expect: {conversation: trip, memory: {budget: pending, hotel: pending, passport: pending}}
  - screenshot: pending
  - caption: Meanwhile another device lowers the budget, and Realm bars passport numbers.
  - edit_remote: {conversation: trip, key: budget, value: 600}
  - invalidate: {conversation: trip, key: passport, reason: personal data}
  - heal: realm
  - wait: settled
  - focus: lab
  - caption: "Conflict: the budget changed on both sides, so both are kept."
  - caption: "Invalidated: the passport is barred, and no prompt will recall it."
  - expect: {conversation: trip, memory: {budget: conflict, hotel: synced, passport: invalidated}}
  - screenshot: outcomes
  - caption: The user settles the conflict. Nothing was overwritten behind their back.
  - resolve: {surface: desktop, key: budget, keep: remote}
  - wait: 2s
  - expect: {conversation: trip, recall: {diet: vegetarian, budget: 600, hotel: Gion}}
