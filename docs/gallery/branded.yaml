title: A brand, in light and in Chinese, for an audience
theme: light
locale: zh
audience: true
brand: {name: Sprout, logo: ../../resources/stories/branded/logo.svg, accent: "#E8743B"}
agents:
  - {id: fern, name: 小蕨, picture: ../../resources/stories/branded/fern.svg, colours: {accent: "#68C183"}}
steps:
  - launch: desktop
  - launch: avatar
  - launch: web
  - start: {surface: desktop, agent: fern, conversation: 我的龟背竹}
  - say: {surface: desktop, text: 我买了一盆龟背竹。, reply: 选得真好！我记住了。, remember: {植物: 龟背竹}}
  - wait: spoken
  - join: {surface: avatar, agent: fern, conversation: 我的龟背竹}
  - join: {surface: web, agent: fern, conversation: 我的龟背竹}
  - say:
      surface: web
      text: 叶子开始发黄了。
      reply: |
        多半是**水浇多了**。

        1. 等表层的土干透再浇。
        2. 搬到明亮的窗边。
  - wait: settled
  - wait: 900ms
  - screenshot: branded
