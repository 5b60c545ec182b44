/* Spends so many seconds in the module wp512, by hashing through AF_ALG. */
#include <linux/if_alg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	static const char data[64 << 10];
	const struct sockaddr_alg algorithm = {
		.salg_family = AF_ALG,
		.salg_type = "hash",
		.salg_name = "wp512",
	};
	const time_t end = time(NULL) + (argc > 1 ? strtol(argv[1], NULL, 10) : 1);
	const int listener = socket(AF_ALG, SOCK_SEQPACKET, 0);
	const int bound = bind(listener, (const struct sockaddr *)&algorithm, sizeof(algorithm));
	const int hash = bound == 0 ? accept(listener, NULL, NULL) : -1;

	while (time(NULL) <= end) {
		if (write(hash, data, sizeof(data)) < 0) {
			perror("wp512");
			return EXIT_FAILURE;
		}
	}
	return EXIT_SUCCESS;
}
