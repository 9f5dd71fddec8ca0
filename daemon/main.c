#include "admin/commands.h"

int main(int argc, char **argv)
{
    return program_run(&daemon_program, argc, argv);
}
