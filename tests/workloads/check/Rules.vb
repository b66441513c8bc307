' As Rules.cs. A rule must come first in its comment, so the line below one that is reported says so.
Imports System
Imports System.Runtime.CompilerServices

Public Class Rules
    Public Shared Kept As Object
    Dim before As New Object()
    ' jitrr: forbid allocation
    Dim field As New Object()
    '*violations allocation*
    Dim after As New Object()
    ' jitrr: forbid allocation
    Private handler As Action = Sub()
                                    Dim none As Object = Nothing
                                    Kept = none
                                End Sub

    ' jitrr: forbid allocation
    Sub Keeps(value As Object)
        Kept = value
    End Sub

    ' jitrr: forbid allocation
    Public Shared Function Clean(numbers As Integer()) As Integer
        Return numbers.Length
    End Function

    Public Shared Function Free() As Object
        Return New Object()
    End Function

    REM JITRR: Forbid Allocation
    <MethodImpl(MethodImplOptions.NoInlining)>
    Public Shared Function Above() As Object
        Return New Object()
        '*violations allocation*
    End Function

    Sub Inside()
        Kept = Free()
        '*violations allocation*
        Kept = Function()
                   Return New Object()
                   '*violations allocation*
               End Function
        ' jitrr: forbid allocation
    End Sub

    ' jitrr: forbid allocation
    Dim belowMethod As New Object()
    '*violations allocation*

    Function Texts(number As Integer) As Object
        Return {"' jitrr: forbid allocation", """"c, "\", "
        ' jitrr: forbid allocation "" ' jitrr: forbid allocation", $"{number} ' jitrr: forbid allocation"}
    End Function

    Function Xml(<Runtime.InteropServices.In> number As Integer) As Object
        Dim page = <?xml version="1.0"?>
                   <page title="it's > 1"
                         size=<%= number %>>
                       ' jitrr: forbid allocation
                       <!-- <open> ' jitrr: forbid allocation -->
                       <![CDATA[<open> ' jitrr: forbid allocation]]>
                       <line/><line>a 5" nail</line>
                       <%= If(number <1, "%>", "</page>") %>
                   </page>
        Kept = <note>it's "open</note>
        Kept = DirectCast(Kept, System.Xml.Linq.XElement).<line>
        Return New Object() ' jitrr: forbid allocation
        '*violations allocation*
    End Function

    Public Property OnlySetter As Object
        Get
            Return New Object()
        End Get
        ' jitrr: forbid allocation
        Set(value As Object)
            Kept = New Object()
            '*violations allocation*
            Kept = New Integer(1) {} ' jitrr: allow allocation: it's small
            '*allowed allocation*
        End Set
    End Property

#If NEVER Then
    Sub Branches()
#Else
    Sub Branches(number As Integer)
#End If
        Kept = New Object()
        Kept = New Integer(number) {} ' jitrr: forbid allocation
        '*violations allocation*
    End Sub
End Class
