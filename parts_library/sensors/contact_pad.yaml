# yaml-language-server: $schema=../part.schema.json
kind: Contact
description: Rubber pad that senses a touch, for a bumper or a foot. Figures are typical of its class.
mass_kg: 0.005
rate_hz: 50
bodies:
  - {name: pad, box: [0.03, 0.03, 0.005], pos: [0, 0, 0.0025], color: [0.75, 0.1, 0.08]}
