url: ${MAESTRO_SERVE_URL}/?collapse
---
- launchApp
- tapOn: Shipping
- tapOn: Returns
- assertVisible: Ships in two days # fails: its panel closes
