url: ${MAESTRO_SERVE_URL}
name: Buy two teas
tags: [smoke, basket]
---
- runFlow: ../subflows/enter-as-ada.yaml
- runFlow:
    file: ../subflows/add-to-basket.yaml
    env:
      PRODUCT: Earl Grey
- runFlow:
    file: ../subflows/add-to-basket.yaml
    env:
      PRODUCT: Silver Needle
- tapOn: Basket
- copyTextFrom:
    id: total
- runScript: ../scripts/with-delivery.js
- tapOn: Express delivery
- assertVisible:
    text: Express delivery
    checked: true
- tapOn: Place order
- assertVisible: Thank you, Ada
- assertVisible: You paid ${output.total}.
