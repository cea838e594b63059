title: "Flaw: the mouth runs on"
about: Stop ends the text, and the avatar goes on speaking.
tags: [flaw]
flaws: [speech-ignores-stop]
violates: speech
steps:
  - launch: avatar
  - start: {surface: avatar, conversation: bedtime}
  - say:
      surface: avatar
      text: Read me something
      reply: The fox crossed the frozen lake under a low moon. Nothing else moved in the whole white valley.
  - wait: settled
  - caption: Its user presses Stop.
  - stop: avatar
  - wait: 2s
  - caption: The avatar talks on.
