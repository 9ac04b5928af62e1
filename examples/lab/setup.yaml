apiVersion: verdict/v1
kind: Decision
metadata: { name: bug-report }
spec:
  model: embedded
  question:
    type: noul
    instructions: Does the message report something that is broken?
    criteria:
      'true':
        description: Something fails or behaves wrongly
        examples: [The page will not load, I get an error when I sign in]
      'false':
        description: A question, a wish, thanks or small talk
        examples: [What does it cost?, Thank you very much]
---
apiVersion: verdict/v1
kind: Agent
metadata: { name: bug-triage }
---
apiVersion: verdict/v1
kind: Connector
metadata: { name: sample-chat }
spec:
  platform: generic
  # Everyone can read this one, so use it for nothing but this sample.
  secret: whsec_b25seSBmb3IgdGhlIGxhYiBzYW1wbGU=
---
apiVersion: verdict/v1
kind: Binding
metadata: { name: bugs }
spec:
  use: channel
  connector: sample-chat
  channels: [help]
  agent: bug-triage
  history: 0
  decision: bug-report
  rules:
    when: { values: [true] }
