title: "Flaw: a resend gets a new id"
about: When an answer is lost, the runtime cannot tell the second copy from a new message.
tags: [flaw]
flaws: [resend-new-id]
violates: once
steps:
  - launch: web
  - start: {surface: web, conversation: dinner}
  - wait: settled
  - caption: The order gets through, but its acknowledgement is lost.
  - drop: {link: web, frame: ack}
  - say: {surface: web, text: Order one pizza, reply: One pizza is on its way.}
  - wait: settled
  - caption: The resend counts as a second order.
