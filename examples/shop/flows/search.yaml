url: ${MAESTRO_SERVE_URL}
name: Search and filter the teas
tags: [catalogue]
---
- runFlow: ../subflows/enter-as-ada.yaml
- assertVisible: 40 teas
- tapOn: Search teas
- inputText: jasmine
- assertVisible: 2 teas
- assertVisible: Jasmine Pearls
- eraseText
- tapOn: All kinds
- tapOn:
    text: Herbal
    childOf:
      id: kind
- assertVisible: 8 teas
- assertNotVisible: Jasmine Pearls
