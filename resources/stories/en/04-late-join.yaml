title: Join late, and stop it
about: The phone arrives halfway through a long reply, and its Stop button works everywhere.
tags: [story]
locale: en
steps:
  - launch: desktop
  - start: {surface: desktop, conversation: speech, title: Wedding speech}
  - wait: settled
  - caption: A long reply begins on the desktop.
  - say: {surface: desktop, text: "Draft a wedding toast.", reply: "Friends and family, I have known these two for twelve years, and I mean to tell you about every one of them. The first year began on a wet Tuesday in March, when the bus was late and nobody had thought to bring an umbrella.", remember: {toast: drafted}, pace: 6}
  - wait: {event: turn.text_delta, count: 12}
  - caption: The phone joins late. It gets the reply so far, then the rest as it comes.
  - launch: web
  - join: {surface: web, conversation: speech}
  - wait: {event: turn.text_delta, count: 16}
  - expect: {surface: web, caught_up_by: snapshot, can_stop: true}
  - screenshot: joined
  - caption: That is enough. Stop is pressed on the phone.
  - stop: web
  - wait: settled
  - caption: Both surfaces stop at the same word.
  - expect: {surface: desktop, streaming: "", can_stop: false, count: 2}
  - expect: {conversation: speech, turns: [interrupted], recall: {}}
  - screenshot: stopped
