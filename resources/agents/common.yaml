# The rules that every scripted agent falls back on after its own. The first match wins.
# These files are read by type, not as people's files are: a part names its `kind`, and a time is in milliseconds.
- when: ["remind me in {time} to {task}", "remind me in {time} about {task}", "remind me to {task} in {time}", "remind me to {task}"]
  needs: delay
  reply: "I'll remind you in {delay}: **{task}**."
  follow_up: {after: 60000, text: "Here is your reminder: **{task}**."}
  emotion: agree
- when: [remind me, set a timer, set a reminder, ping me, get back to me]
  needs: delay
  reply: I'll remind you in {delay}, wherever you are by then.
  follow_up: {after: 60000, text: "Here is the reminder that you asked for. The time is up."}
  emotion: agree
- when: ["remind me to {task}"]
  reply: "I'll remind you in a minute: **{task}**."
  follow_up: {after: 60000, text: "Here is your reminder: **{task}**."}
  emotion: agree
- when: ["提醒我{time}后{task}", "后提醒我一下{task}"]
  needs: delay
  reply: 好的，{delay}后提醒你：**{task}**。
  follow_up: {after: 60000, text: "到时间了，提醒你：**{task}**。"}
  emotion: agree
- &plain-reminder
  when: [提醒我一下, 后叫我, 计时]
  needs: delay
  reply: 好的，{delay}后提醒你，无论你那时在哪台设备上。
  follow_up: {after: 60000, text: 时间到了，这是你要的提醒。}
  emotion: agree
- when: ["后提醒我{task}"]
  needs: delay
  reply: 好的，{delay}后提醒你：**{task}**。
  follow_up: {after: 60000, text: "到时间了，提醒你：**{task}**。"}
  emotion: agree
- {<<: *plain-reminder, when: [提醒我]}
- when: ["提醒我一下{task}", "提醒我{task}"]
  reply: 好的，一分钟后提醒你：**{task}**。
  follow_up: {after: 60000, text: "到时间了，提醒你：**{task}**。"}
  emotion: agree

- when: [what do you remember, what do you know about me, what have you remembered]
  needs: facts
  reply: "Here is what I remember in this conversation:\n\n{facts}"
  emotion: happy
- when: [what do you remember, what do you know about me, what have you remembered]
  reply: "Nothing yet in this conversation. Tell me something, such as **my seat is aisle**."
- when: [记得什么, 记住了什么, 记得些什么, 记得哪些]
  needs: facts
  reply: "在这段对话里，我记得：\n\n{facts}"
  emotion: happy
- when: [记得什么, 记住了什么, 记得些什么, 记得哪些]
  reply: 这段对话里还没有记下什么。告诉我一件事吧，比如**我的座位是靠窗**。

- when:
    - where did we begin
    - where did we start
    - where did this begin
    - where did this start
    - conversation begin
    - conversation start
    - conversation began
    - conversation started
    - chat begin
    - chat start
  reply: We began on the **{began_on}** at {began_at}, and you are on the **{surface}** now. It is all one conversation.
  emotion: agree
- when: [哪里开始, 哪儿开始, 从哪开始, 在哪开始]
  reply: 我们是 {began_at} 在**{began_on}**开始的，你现在在**{surface}**。这一直是同一段对话。
  emotion: agree

- when: ["what is my {key}", "what's my {key}", "what are my {key}", "where is my {key}", "do you remember my {key}"]
  needs: fact
  reply: Your {key} is **{value}**.
  emotion: agree
- when: ["what is my {key}", "what's my {key}", "what are my {key}", "where is my {key}", "do you remember my {key}"]
  reply: You haven't told me your {key} in this conversation.
  emotion: confused
- when: ["我的{key}是什么", "我的{key}是多少", "我的{key}是哪", "我的{key}在哪"]
  needs: fact
  reply: 你的{key}是**{value}**。
  emotion: agree
- when: ["我的{key}是什么", "我的{key}是多少", "我的{key}是哪", "我的{key}在哪"]
  reply: 在这段对话里，你还没告诉过我你的{key}。
  emotion: confused

- when: ["my {key} is {value}", "my {key} are {value}"]
  reply: Noted. I'll remember your {key} as **{value}**, on every surface.
  remember: {"{key}": "{value}"}
  emotion: agree
- when: ["我的{key}是{value}"]
  reply: 记下了：你的{key}是**{value}**。换到别的界面我也记得。
  remember: {"{key}": "{value}"}
  emotion: agree
- when: ["remember that {value}", "remember: {value}", "remember to {value}", "please remember {value}"]
  reply: "I'll keep that in mind: **{value}**."
  remember: {"note {note}": "{value}"}
  emotion: agree
- when: ["记住：{value}", "记住，{value}", "记住{value}"]
  reply: 好的，我记住了：**{value}**。
  remember: {"备忘 {note}": "{value}"}
  emotion: agree
- when: [i'm vegetarian, i am vegetarian, i'm a vegetarian, i am a vegetarian]
  reply: Noted. I'll keep every meal vegetarian.
  remember: {diet: vegetarian}
  emotion: agree
- when: [我吃素, 我是素食]
  reply: 记下了，每一餐我都会安排素食。
  remember: {饮食: 素食}
  emotion: agree
