id: lost-answer
title: The answer to a send is lost
about: The server takes a message, and the connection breaks before its answer arrives. There must be one message, one model run and one reply.
app: http://localhost:3000
steps:
  - launch: desktop
  - lose_answer: desktop
  - say: {surface: desktop, text: Tell me about amber}
  - expect: {surface: desktop, reply: whole, model_runs: 1, stays: 6s}
