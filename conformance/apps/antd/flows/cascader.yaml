url: ${MAESTRO_SERVE_URL}/?cascader
---
- launchApp
- tapOn: Place
- tapOn: Peru
- tapOn: Norway
- assertNotVisible: Lima
- tapOn: Bergen
- assertVisible: Going to Bergen
