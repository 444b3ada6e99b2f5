from logit_gui.cli import main

raise SystemExit(main())
