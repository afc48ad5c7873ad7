# The length of one pot of dreidel, sharing no code with oddsaudit: perl dreidel.pl MISTAKE GAMES SEED
use strict;
use warnings;

my ($mistake, $games, $seed) = @ARGV;
my $gimel = $mistake eq "loaded_top" ? 0.25025 : 0.25;
srand($seed);
print "spins\n";
for (1 .. $games) {
    my $spins = 1;
    $spins++ until rand() < $gimel;
    print "$spins\n";
}
