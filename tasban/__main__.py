from tasban.cli import main

raise SystemExit(main())
