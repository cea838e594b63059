title: Join late, and stop it
about: The phone arrives halfway through a long reply, and its Stop button works everywhere.
tags: [story]
locale: en
audience: true
devices: {desktop: Laptop, web: Phone}
steps:
  - caption: {text: Join at any moment, card: title, subtitle: Even in the middle of a sentence}
  - caption: A long reply begins on the laptop.
  - launch: desktop
  - start: {surface: desktop, conversation: speech, title: Wedding speech}
  - wait: settled
  - say: {surface: desktop, text: "Draft a wedding toast.", reply: "Friends and family, I have known these two for twelve years, and I mean to tell you about every one of them. The first year began on a wet Tuesday in March, when the bus was late and nobody had thought to bring an umbrella.", remember: {toast: drafted}, pace: 6}
  - wait: 2.5s
  - caption:
      text: The phone arrives with the reply so far.
      notes: It gets what was written before it came, and then the rest as it comes.
  - launch: web
  - join: {surface: web, conversation: speech}
  - wait: 3.5s
  - expect: {surface: web, caught_up_by: snapshot, can_stop: true}
  - screenshot: joined
  - caption: One tap, and both stop at the same word.
  - stop: web
  - wait: settled
  - expect: {surface: desktop, streaming: "", can_stop: false, count: 2}
  - expect: {conversation: speech, turns: [interrupted], recall: {}}
  - screenshot: stopped
  - caption: {text: Any device can say when., card: end}
