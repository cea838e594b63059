# What a stock agent answers after the common rules. A branded story has none of these.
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
