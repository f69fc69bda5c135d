# A change to one file can break another, so each hook runs once, on the whole project.
- id: questwright
  name: questwright check
  description: Check maps, conversations, quests and sprites.
  entry: questwright check
  language: rust
  pass_filenames: false
  always_run: true
- id: questwright-simulate
  name: questwright simulate
  description: Run the project's playthroughs.
  entry: questwright simulate
  language: rust
  pass_filenames: false
  always_run: true
