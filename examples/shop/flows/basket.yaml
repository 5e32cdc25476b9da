url: ${MAESTRO_SERVE_URL}
name: Change what is in the basket
tags: [basket]
---
- runFlow: ../subflows/enter-as-ada.yaml
- repeat:
    times: 3
    commands:
      - tapOn:
          id: Add Earl Grey
- tapOn: Basket
- assertVisible:
    id: total
    text: €19.50
- repeat:
    times: 3
    commands:
      - tapOn:
          id: One less Earl Grey
- assertVisible: Your basket is empty.
- assertNotVisible: Place order
