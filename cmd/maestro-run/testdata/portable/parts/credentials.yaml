appId: ${APP}
---
- tapOn: Username
- inputText: ${WHO}xyz
- eraseText: 3
- tapOn:
    id: password
- inputText: ${WORD}
