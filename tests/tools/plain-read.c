/* Reads files and does nothing with them, which is the least a report can cost. */
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	alignas(4096) static char block[64 << 10];

	for (int i = 1; i < argc; i++) {
		const int fd = open(argv[i], O_RDONLY | O_CLOEXEC);
		ssize_t got;

		do
			got = read(fd, block, sizeof(block));
		while (got > 0);
		if (got < 0)
			return EXIT_FAILURE;
		close(fd);
	}
	return EXIT_SUCCESS;
}
