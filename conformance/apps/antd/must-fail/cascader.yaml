url: ${MAESTRO_SERVE_URL}/?cascader
---
- launchApp
- tapOn: Place
- tapOn: Norway
- tapOn: Bergen
- assertVisible: Oslo # fails: the list closes
