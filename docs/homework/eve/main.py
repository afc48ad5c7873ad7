import random

spins = 1
while random.choice(["nun", "gimel", "hay", "shin"]) != "gimel":
    spins += 1
print(spins)
