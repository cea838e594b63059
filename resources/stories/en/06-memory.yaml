title: Four fates of a memory
about: A fact on its way to Realm is synced, pending, in conflict or invalidated.
tags: [story]
locale: en
steps:
  - caption: {text: Four fates of a memory, card: title, subtitle: A look at the machinery}
  - caption:
      text: "Synced: Realm has confirmed the fact."
      notes: Realm is the store that outlasts the runtime.
  - launch: desktop
  - start: {surface: desktop, conversation: trip, title: Kyoto trip}
  - wait: settled
  - say: {surface: desktop, text: "I'm vegetarian.", reply: Noted., remember: {diet: vegetarian}}
  - wait: 2s
  - expect: {conversation: trip, memory: {diet: synced}}
  - caption:
      text: "Pending: Realm is out of reach, so new facts wait."
      notes: The agent can use them already.
  - cut: realm
  - say: {surface: desktop, text: "Budget 800, near Gion, passport X123.", reply: All three noted., remember: {budget: 800, hotel: Gion, passport: X123}}
  - wait: 2s
  - expect: {conversation: trip, memory: {budget: pending, hotel: pending, passport: pending}}
  - screenshot: pending
  - caption:
      text: "In conflict: the budget changed elsewhere. Invalidated: passports are barred."
      notes: Both budgets are kept. No prompt will recall the passport.
  - edit_remote: {conversation: trip, key: budget, value: 600}
  - invalidate: {conversation: trip, key: passport, reason: personal data}
  - heal: realm
  - wait: settled
  - expect: {conversation: trip, memory: {budget: conflict, hotel: synced, passport: invalidated}}
  - screenshot: outcomes
  - caption: The user settles the conflict. Nothing was overwritten.
  - focus: lab
  - wait: 2s
  - resolve: {surface: desktop, key: budget, keep: remote}
  - wait: 2s
  - expect: {conversation: trip, recall: {diet: vegetarian, budget: 600, hotel: Gion}}
