from math_gym.cli import main

main()
