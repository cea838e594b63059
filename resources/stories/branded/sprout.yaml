title: Your own product
about: A plant shop's name, logo, colour and agent on all three surfaces. Copy this folder and make it yours.
tags: [brand]
theme: light
audience: true
devices: {desktop: Laptop, avatar: Windowsill, web: Phone}
brand:
  name: Sprout
  logo: logo.svg
  accent: "#E8743B"
agents:
  - name: Fern
    about: Knows what every houseplant wants.
    picture: fern.svg
    colours: {accent: "#68C183", body: "#FFEBD6"}
    voice: {pitch: 0.3, rate: -0.1}
    rules:
      - when: ["I bought a {plant}"]
        reply: Lovely choice! I will remember your {plant}.
        emotion: happy
        remember: {plant: "{plant}"}
      - when: [yellow, drooping]
        emotion: worried
        reply: |
          That is usually **too much water**.

          1. Let the top of the soil dry out.
          2. Move it near a bright window.
          3. Trim the yellow leaves.
    fallback:
      - Tell me which plant you have, and how its leaves look.
steps:
  - caption: {text: Meet Fern, card: title, subtitle: Your plants' best friend}
  - caption:
      text: Tell Fern about a new plant.
      notes: The name, logo, colour and agent all come from this one file.
  - launch: desktop
  - launch: avatar
  - start: {surface: desktop, agent: fern, conversation: monstera, title: My monstera}
  - wait: settled
  - join: {surface: avatar, agent: fern, conversation: monstera}
  - wait: settled
  - say: {surface: desktop, text: I bought a monstera}
  - wait: spoken
  - caption: On the phone, Fern carries on.
  - launch: web
  - join: {surface: web, agent: fern, conversation: monstera}
  - wait: settled
  - say: {surface: web, text: Its leaves are turning yellow}
  - wait: settled
  - expect: {conversation: monstera, agent: fern, turns: [completed, completed]}
  - screenshot: branded
  - wait: spoken
  - caption: {text: Grow with Sprout., card: end}
