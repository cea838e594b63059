# What a stock agent answers after the common rules. A branded story has none of these.
- when:
    - book a room
    - book the room
    - book me a room
    - book us a room
    - book a hotel
    - book the hotel
    - book an inn
    - book the inn
    - reserve a room
    - find a room
    - find me a room
    - find a hotel
  reply:
    - I found a quiet room by the river.
    - {kind: card, title: Riverside Inn, lines: [Three nights with breakfast, "¥78,000"], picture: riverside-inn.jpg}
    - kind: tool
      name: book
      label: Book the room
      ask: Shall I book it?
      button: Book it
      takes: 1500
      result: Booking 4821
      declined: No problem. I have booked nothing.
    - You are all set. The room is yours from three o'clock.
  remember: {booking: "Riverside Inn, 4821"}
  emotion: happy
- when: [订房, 订个房, 订一个房, 订间房, 订一间, 订酒店, 订个酒店, 订一家, 订旅馆, 订个旅馆, 找个房间, 找间房, 找酒店, 预定房间]
  reply:
    - 我找到一间临河的安静房间。
    - {kind: card, title: 河畔旅馆, lines: [三晚，含早餐, "¥78,000"], picture: riverside-inn.jpg}
    - kind: tool
      name: book
      label: 预订房间
      ask: 要我现在预订吗？
      button: 预订
      takes: 1500
      result: 订单号 4821
      declined: 没问题，我什么都没有订。
    - 都办好了，下午三点起可以入住。
  remember: {预订: 河畔旅馆，4821}
  emotion: happy
- when: [weather, forecast, will it rain]
  reply:
    - {kind: tool, name: weather, label: Check the forecast, takes: 800, result: Kyoto}
    - {kind: card, title: Kyoto tomorrow, lines: ["Clear, with a light wind", 14 to 23 °C]}
    - It is a good day for a walk by the river.
- when: [天气, 会下雨]
  reply:
    - {kind: tool, name: weather, label: 查询天气, takes: 800, result: 京都}
    - {kind: card, title: 京都明天, lines: [晴，微风, 14 至 23 °C]}
    - 很适合去河边散步。
- when: [show me a picture, show me a photo, show me the inn, send me a picture, send me a photo]
  reply:
    - This is the Riverside Inn at dusk.
    - {kind: picture, file: riverside-inn.jpg, alt: A wooden inn by a river at dusk}
- when: [给我看看图, 给我看张, 发张图, 发张照片, 看看旅馆]
  reply:
    - 这是黄昏时的河畔旅馆。
    - {kind: picture, file: riverside-inn.jpg, alt: 黄昏时河边的一家木造旅馆}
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
  reply: I'm {name}, a scripted agent. I can remember facts, plan a day, book a room, remind you in a minute, tell a story, and say where we began.
- when: [你是谁, 你能做什么, 帮助]
  reply: 我是 {name}，一个按脚本回答的智能体。我能记住事情、安排行程、订房间、一分钟后提醒你、讲故事，还能说出我们是从哪里开始的。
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
- when: []
  needs: picture
  reply: Thank you, I have the picture. If you want somewhere like that, ask me to **book a room**.
  emotion: happy
- when: []
  needs: picture
  reply: 图片收到了。如果想住这样的地方，可以让我**订个房间**。
  emotion: happy
