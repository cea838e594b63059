# The rules that every scripted agent falls back on after its own. The first match wins.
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

- when: [plan, itinerary, saturday, sunday, weekend, trip]
  think: An early start avoids the crowds. One sight, a slow lunch, then somewhere quiet.
  reply: |-
    **A day in Kyoto**

    1. Fushimi Inari at sunrise, before the crowds.
    2. A temple lunch in Arashiyama.
    3. A walk through the bamboo, then the river at dusk.

    Tell me what to keep, such as **my budget is ¥80,000**.
  emotion: excited
- when: [计划, 行程, 安排, 周六, 周日, 周末, 旅行]
  think: 早点出发可以避开人群。先看一处景点，慢慢吃午饭，再去安静的地方。
  reply: |-
    **京都一日**

    1. 日出时去伏见稻荷，赶在人潮之前。
    2. 中午在岚山吃寺院料理。
    3. 下午穿过竹林，傍晚到河边。

    告诉我要记住什么，比如**我的预算是八万日元**。
  emotion: excited
- when: [code, python, function]
  reply: |-
    This is all that an anchor needs for a key:

    ```python
    def anchor_key(agent_id: str, conversation_id: str) -> tuple[str, str]:
        return agent_id, conversation_id
    ```

    No surface appears in it, so any surface may come and go.
- when: [代码, 函数]
  reply: |-
    锚点的键只需要这些：

    ```python
    def anchor_key(agent_id: str, conversation_id: str) -> tuple[str, str]:
        return agent_id, conversation_id
    ```

    键里没有界面，所以任何界面都可以随时来去。
- when: [anchor, anchors, compare, table, how does this work]
  reply: |-
    It depends on what a conversation is keyed by.

    | Keyed by | What happens |
    |---|---|
    | agent | every chat merges into one |
    | surface | a switch loses the thread |
    | **anchor** | each conversation follows you |
- when: [锚点, 比较, 表格, 原理]
  reply: |-
    这取决于对话以什么为键。

    | 键 | 结果 |
    |---|---|
    | 智能体 | 所有聊天混成一个 |
    | 界面 | 一切换就丢了 |
    | **锚点** | 每段对话都跟着你 |
- when: [story, tale, keep talking, something long]
  reply: >-
    A lighthouse keeper wrote one long letter all her life. She began it at her desk, went on with it on the ferry, and
    read it aloud to the gulls. Storms took the desk, and once the ferry. But the letter was never in either of them, so
    each morning she picked it up at the very word where she had stopped.
  emotion: happy
- when: [故事, 多说一点]
  reply: 一位守塔人一生都在写同一封长信。她在书桌前起笔，在渡船上续写，又念给海鸥听。风暴卷走过书桌，也卷走过渡船。可那封信从来不在它们之中，所以每天清晨，她都能从停下的那个字接着写。
  emotion: happy
- when: [who are you, what are you, what can you do, help]
  reply: I'm {name}, a scripted agent. I can remember facts, plan a day, tell a story, and say where we began.
- when: [你是谁, 你能做什么, 帮助]
  reply: 我是 {name}，一个按脚本回答的智能体。我能记住事情、安排行程、讲故事，还能说出我们是从哪里开始的。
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
  reply: Hello, I'm {name}! Tell me something to remember, or ask me to **plan Saturday**.
  emotion: greet
- when: [你好, 您好, 嗨, 早上好, 晚上好]
  reply: 你好，我是 {name}！告诉我一件要记住的事，或者让我**计划周六**。
  emotion: greet
