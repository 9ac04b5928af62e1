apiVersion: verdict/v1
kind: App
metadata: { name: bug-filter }
spec:
  models: [embedded]
  budget: { calls: 200, period: day }
  keepText: 1
