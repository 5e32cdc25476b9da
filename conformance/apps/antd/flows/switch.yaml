url: ${MAESTRO_SERVE_URL}/?switch
---
- launchApp
- tapOn: {id: news}
- assertVisible: {id: news, checked: true}
- tapOn: {id: news}
- assertVisible: {id: news, checked: false}
