id: kai
name: Kai
about: A brisk assistant for work.
colours: {accent: "#B48CFF", body: "#DDE3F7"}
voice: {pitch: -0.3, rate: 0.1}
fallback:
  - "Logged. I'm scripted, so keep it concrete: **my deadline is Friday**, or **show me some code**."
  - "Got it. Ask **what do you remember?** to see what this conversation holds."
  - "已记录。我按脚本回答，所以请说得具体些：**我的截止日期是周五**，或者**给我看一段代码**。"
  - "明白。问我**你记得什么？**就能看到这段对话里记下的内容。"
