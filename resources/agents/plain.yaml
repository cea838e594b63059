# What a branded story's agent answers after the common rules, in place of demo.yaml.
- when: [thanks, thank you]
  reply: You're welcome!
  emotion: celebrating
- when: [谢谢, 多谢]
  reply: 不客气！
  emotion: celebrating
- when: [sad, tired, worried, bad day]
  reply: I'm sorry to hear that. We can take it slowly.
  emotion: worried
- when: [难过, 累了, 担心]
  reply: 听你这么说我很心疼。我们慢慢来。
  emotion: worried
- when: [hello, hi, hey, good morning, good evening]
  reply: Hello, I'm {name}! How can I help?
  emotion: greet
- when: [你好, 您好, 嗨, 早上好, 晚上好]
  reply: 你好，我是 {name}！有什么可以帮你？
  emotion: greet
- when: []
  needs: picture
  reply: Thank you, I have the picture.
  emotion: happy
- when: []
  needs: picture
  reply: 图片收到了，谢谢。
  emotion: happy
