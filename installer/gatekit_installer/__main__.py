from gatekit_installer._main import main

main()
