#include "commands.h"

int main(int argc, char **argv)
{
    return program_run(&tool_program, argc, argv);
}
