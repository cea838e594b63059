title: Your own product
about: A plant shop's name, logo, colour and agent on all three surfaces. Copy this folder and make it yours.
tags: [brand]
theme: light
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
  - caption: The name, logo, colour and agent all come from this one file.
  - launch: desktop
  - launch: avatar
  - launch: web
  - start: {surface: desktop, agent: fern, conversation: My monstera}
  - say: {surface: desktop, text: I bought a monstera}
  - wait: spoken
  - expect: {conversation: My monstera, agent: fern, recall: {plant: monstera}}
  - caption: On the phone, Fern carries on.
  - join: {surface: web, agent: fern, conversation: My monstera}
  - join: {surface: avatar, agent: fern, conversation: My monstera}
  - say: {surface: web, text: Its leaves are turning yellow}
  - wait: settled
  - expect: {surface: desktop, count: 4, shows: [Sprout, Trim the yellow leaves.]}
  - screenshot: branded
  - wait: spoken
